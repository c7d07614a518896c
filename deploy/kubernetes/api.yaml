apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  # No `replicas`: each apply would undo the autoscaler's choice.
  selector:
    matchLabels: { app: api }
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    metadata:
      labels: { app: api }
    spec:
      terminationGracePeriodSeconds: 40 # 10 to drain, and up to 20 for requests in flight
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: api }
      containers:
        - name: api
          image: halfsplit
          args: [serve, --only, api, --host, 0.0.0.0, --port, "8000"]
          ports: [{ name: http, containerPort: 8000 }]
          envFrom: [{ configMapRef: { name: settings } }]
          env:
            - { name: HALFSPLIT_ENGINE_URL, value: "http://engines:8001" }
            - { name: HALFSPLIT_REPORTING_URL, value: "http://reporting:8002" }
            - name: HALFSPLIT_DATABASE_URL
              valueFrom: { secretKeyRef: { name: halfsplit, key: database-url } }
            - name: HALFSPLIT_SECRET_KEY
              valueFrom: { secretKeyRef: { name: halfsplit, key: secret-key } }
            - name: HALFSPLIT_SERVICE_TOKEN
              valueFrom: { secretKeyRef: { name: halfsplit, key: service-token } }
            - name: HALFSPLIT_METRICS_TOKEN
              valueFrom: { secretKeyRef: { name: halfsplit, key: metrics-token, optional: true } }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 3
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: { cpu: 500m, memory: 384Mi }
            limits: { memory: 2Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: api
spec:
  selector: { app: api }
  ports: [{ name: http, port: 8000, targetPort: http }]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: api
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: api }
  minReplicas: 2
  maxReplicas: 8 # Each holds up to 10 database connections.
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 80 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: api
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: api }
