# Sends specs, workloads and autoscalers to `leeway serve`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: leeway
  # Without cert-manager, set `clientConfig.caBundle`.
  annotations: {cert-manager.io/inject-ca-from: leeway/leeway}
webhooks:
  - name: objects.leeway.leeway.svc
    clientConfig:
      service: {namespace: leeway, name: leeway, path: /validate}
    admissionReviewVersions: [v1]
    sideEffects: None
    # With `Fail`, nothing could be deployed or scaled while both replicas are down.
    failurePolicy: Ignore
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, leeway]}
    rules:
      - apiGroups: [policy]
        resources: [poddisruptionbudgets]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
      - apiGroups: [policy.kruise.io]
        resources: [podunavailablebudgets]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
      - apiGroups: [apps.kruise.io]
        resources: [workloadspreads, clonesets, clonesets/scale, statefulsets, statefulsets/scale]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
      - apiGroups: [machine.openshift.io]
        resources: [controlplanemachinesets]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
      - apiGroups: [apps]
        resources: [deployments, deployments/scale, statefulsets, statefulsets/scale, daemonsets]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
      - apiGroups: [batch]
        resources: [jobs, cronjobs]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
      - apiGroups: [autoscaling]
        resources: [horizontalpodautoscalers]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
      - apiGroups: [keda.sh]
        resources: [scaledobjects]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
