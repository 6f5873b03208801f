# Drains work all day and hang at night, when the autoscaler is down to the few pods that the budget keeps.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: search
  namespace: shop
spec:
  minAvailable: 80%
  selector:
    matchLabels:
      app: search
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: search
  namespace: shop
spec:
  minReplicas: 2
  maxReplicas: 12
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: search
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: search
  namespace: shop
spec:
  replicas: 8
  selector:
    matchLabels:
      app: search
  template:
    metadata:
      labels:
        app: search
    spec:
      containers:
        - name: search
          image: shop/search:3.1
