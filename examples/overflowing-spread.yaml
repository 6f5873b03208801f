# The caps add up to 10 pods and the autoscaler goes to 16, so at peak six pods land wherever they like.
apiVersion: apps.kruise.io/v1alpha1
kind: WorkloadSpread
metadata:
  name: worker
  namespace: shop
spec:
  targetRef:
    apiVersion: apps.kruise.io/v1alpha1
    kind: CloneSet
    name: worker
  subsets:
    - name: on-demand
      maxReplicas: 4
      requiredNodeSelectorTerm:
        matchExpressions:
          - key: capacity-type
            operator: In
            values: [on-demand]
    - name: spot
      maxReplicas: 6
      requiredNodeSelectorTerm:
        matchExpressions:
          - key: capacity-type
            operator: In
            values: [spot]
      tolerations:
        - key: spot
          operator: Exists
          effect: NoSchedule
      patch:
        spec:
          terminationGracePeriodSeconds: 20
          containers:
            - name: worker
              env:
                - name: CHECKPOINT_EVERY
                  value: 10s
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: worker
  namespace: shop
spec:
  minReplicas: 2
  maxReplicas: 16
  scaleTargetRef:
    apiVersion: apps.kruise.io/v1alpha1
    kind: CloneSet
    name: worker
---
apiVersion: apps.kruise.io/v1alpha1
kind: CloneSet
metadata:
  name: worker
  namespace: shop
spec:
  replicas: 12
  selector:
    matchLabels:
      app: worker
  template:
    metadata:
      labels:
        app: worker
    spec:
      containers:
        - name: worker
          image: shop/worker:5.2
