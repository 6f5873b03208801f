# expect: clean
# The only pod can be evicted and comes back elsewhere after a short gap that its owners accept.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
metadata:
  name: web
  namespace: shop
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
  minReplicas: 2
! maxReplicas: 8
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: web
  namespace: shop
spec:
  minAvaildata:
  name: web
  namespace: shop
spec:
  maUavnxailable: 0
  selector:
piVersion: apps/v1
kindeplace"els:
      app: web
