# Each share rounds up by itself, so 34/33/33% of three pods is 2/1/0 and the third zone stays empty.
apiVersion: apps.kruise.io/v1alpha1
kind: WorkloadSpread
metadata:
  name: checkout
  namespace: shop
spec:
  targetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: checkout
  subsets:
    - name: zone-a
      maxReplicas: 34%
      requiredNodeSelectorTerm:
        matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: In
            values: [eu-west-1a]
    - name: zone-b
      maxReplicas: 33%
      requiredNodeSelectorTerm:
        matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: In
            values: [eu-west-1b]
    - name: zone-c
      maxReplicas: 33%
      requiredNodeSelectorTerm:
        matchExpressions:
          - key: topology.kubernetes.io/zone
            operator: In
            values: [eu-west-1c]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: shop
spec:
  replicas: 3
  selector:
    matchLabels:
      app: checkout
  template:
    metadata:
      labels:
        app: checkout
    spec:
      containers:
        - name: checkout
          image: shop/checkout:2.0
