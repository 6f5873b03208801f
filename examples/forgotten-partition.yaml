# The partition was raised to stage a canary and never lowered, so no release has reached a pod since.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: queue
  namespace: shop
spec:
  replicas: 5
  serviceName: queue
  updateStrategy:
    rollingUpdate:
      partition: 5
  selector:
    matchLabels:
      app: queue
  template:
    metadata:
      labels:
        app: queue
    spec:
      containers:
        - name: queue
          image: shop/queue:3.12
