# A new image, with the partition lowered far enough for three pods to get it.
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
      partition: 2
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
          image: shop/queue:3.13
