# Optional: also asks a pod's budgets before it is deleted, changed or evicted. `guardDeletes` needs this.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: leeway-pods
  annotations: {cert-manager.io/inject-ca-from: leeway/leeway}
webhooks:
  - name: pods.leeway.leeway.svc
    clientConfig:
      service: {namespace: leeway, name: leeway, path: /validate}
    admissionReviewVersions: [v1]
    sideEffects: None
    # A server that is down must never hold pods.
    failurePolicy: Ignore
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: [kube-system, kube-public, kube-node-lease, kruise-system, leeway]
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [DELETE, UPDATE]}
      - {apiGroups: [""], apiVersions: [v1], resources: [pods/resize], operations: [UPDATE]}
      - {apiGroups: [""], apiVersions: [v1], resources: [pods/eviction], operations: [CREATE]}
