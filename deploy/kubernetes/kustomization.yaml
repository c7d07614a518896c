# Change the lines marked "Yours", here and in ingress.yaml and network-policies.yaml.
# docs/operations.md has the steps, and the Secret that you must make.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: halfsplit

resources:
  - namespace.yaml
  - api.yaml
  - engine.yaml
  - reporting.yaml
  - migrate.yaml
  - backup.yaml
  - ingress.yaml
  - network-policies.yaml

images:
  - name: halfsplit
    newName: registry.example.org/halfsplit # Yours
    newTag: 0.2.0

configMapGenerator:
  - name: settings
    literals:
      - HALFSPLIT_PUBLIC_URL=https://tests.example.org # Yours
      - HALFSPLIT_TRUSTED_PROXIES=10.244.0.0/16 # Yours: the ingress controller's addresses
      - HALFSPLIT_PRINT_SETUP_LINK=false
      - HALFSPLIT_DRAIN_SECONDS=10

patches:
  - path: hardening.yaml
    target: { kind: Deployment|Job }
