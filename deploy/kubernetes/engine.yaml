apiVersion: apps/v1
kind: Deployment
metadata:
  name: engine
spec:
  # No `replicas`: each apply would undo the autoscaler's choice.
  selector:
    matchLabels: { app: engine }
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    metadata:
      labels: { app: engine }
    spec:
      terminationGracePeriodSeconds: 40 # 10 to drain, and up to 20 for requests in flight
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: engine }
      containers:
        - name: engine
          image: halfsplit
          args: [serve, --only, engine, --host, 0.0.0.0, --port, "8001"]
          ports: [{ name: http, containerPort: 8001 }]
          envFrom: [{ configMapRef: { name: settings } }]
          env:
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
            requests: { cpu: 500m, memory: 768Mi }
            limits: { memory: 4Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: engines
spec:
  clusterIP: None # The API gets each pod's address, and sends a session's steps to one of them.
  selector: { app: engine }
  ports: [{ name: http, port: 8001, targetPort: http }]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: engine
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: engine }
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 80 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: engine
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: engine }
