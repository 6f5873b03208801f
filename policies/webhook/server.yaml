# `leeway serve`, twice. It serves webhook.yaml and ../gatekeeper alike, and needs the Secret `leeway-tls`.
apiVersion: v1
kind: Namespace
metadata:
  name: leeway
  labels: {pod-security.kubernetes.io/enforce: restricted}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: leeway, namespace: leeway}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: leeway-serve}
rules:
  - apiGroups: [""]
    resources: [pods, persistentvolumeclaims, replicationcontrollers]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [kruise-configuration]
    verbs: [get, list, watch]
  - apiGroups: [apps]
    resources: [deployments, replicasets, statefulsets, daemonsets]
    verbs: [get, list, watch]
  - apiGroups: [batch]
    resources: [jobs, cronjobs]
    verbs: [get, list, watch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list, watch]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list, watch]
  - apiGroups: [keda.sh]
    resources: [scaledobjects]
    verbs: [list, watch]
  - apiGroups: [apps.kruise.io]
    resources: [clonesets, statefulsets, workloadspreads]
    verbs: [get, list, watch]
  - apiGroups: [policy.kruise.io]
    resources: [podunavailablebudgets]
    verbs: [list, watch]
  - apiGroups: [machine.openshift.io]
    resources: [machines]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: leeway-serve}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: leeway-serve}
subjects: [{kind: ServiceAccount, name: leeway, namespace: leeway}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: leeway, namespace: leeway}
data:
  # Read at the start: `kubectl -n leeway rollout restart deployment/leeway` after a change.
  settings.yaml: |
    failOn: error
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: leeway, namespace: leeway}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: leeway}
  template:
    metadata:
      labels: {app.kubernetes.io/name: leeway}
    spec:
      serviceAccountName: leeway
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: leeway}
      containers:
        - name: leeway
          # Build it with the Dockerfile beside this file, and push it to your registry.
          image: leeway:0.1.0
          args:
            - serve
            - --listen=0.0.0.0:8443
            - --tls-cert=/tls/tls.crt
            - --tls-key=/tls/tls.key
            - --settings=/settings/settings.yaml
            # Gatekeeper's own webhook has 3 seconds.
            - --timeout=2s
          ports: [{name: https, containerPort: 8443}]
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            periodSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            timeoutSeconds: 5
          lifecycle:
            # Callers learn that a pod is going only after it has been told so.
            preStop:
              sleep: {seconds: 5}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tls, mountPath: /tls, readOnly: true}
            - {name: settings, mountPath: /settings, readOnly: true}
      volumes:
        - {name: tls, secret: {secretName: leeway-tls}}
        - {name: settings, configMap: {name: leeway}}
---
apiVersion: v1
kind: Service
metadata: {name: leeway, namespace: leeway}
spec:
  selector: {app.kubernetes.io/name: leeway}
  ports: [{name: https, port: 443, targetPort: https}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: leeway, namespace: leeway}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: leeway}
