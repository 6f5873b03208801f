# `Recreate` waits for every old pod to go and the budget lets only one go, so the next release never starts.
apiVersion: policy.kruise.io/v1beta1
kind: PodUnavailableBudget
metadata:
  name: ledger
  namespace: shop
spec:
  maxUnavailable: 1
  targetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: ledger
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ledger
  namespace: shop
spec:
  replicas: 4
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app: ledger
  template:
    metadata:
      labels:
        app: ledger
    spec:
      containers:
        - name: ledger
          image: shop/ledger:2.3
