# Nothing passes, in or out, unless a later policy allows it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: deny-all
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: api
spec:
  podSelector:
    matchLabels: { app: api }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: traefik } # Yours: the ingress controller's
      ports: [{ port: 8000 }]
  egress:
    - to:
        - podSelector:
            matchExpressions: [{ key: app, operator: In, values: [engine, reporting] }]
      ports: [{ port: 8001 }, { port: 8002 }]
    # Yours: for webhooks, sign-on or a learning platform, add a rule for their port 443
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: internal-services
spec:
  podSelector:
    matchExpressions: [{ key: app, operator: In, values: [engine, reporting] }]
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app: api }
      ports: [{ port: 8001 }, { port: 8002 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: database-clients
spec:
  podSelector:
    matchExpressions: [{ key: app, operator: In, values: [api, migrate, backup] }]
  policyTypes: [Egress]
  egress:
    - ports: [{ port: 5432 }] # Yours: add a `to` that names the database
    - to:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: kube-system }
      ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: metrics
spec:
  podSelector:
    matchExpressions: [{ key: app, operator: In, values: [api, engine, reporting] }]
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: monitoring } # Yours: Prometheus's
      ports: [{ port: 8000 }, { port: 8001 }, { port: 8002 }]
