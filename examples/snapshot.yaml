# One crashing pod uses up the room of its budget, so the healthy pods beside it cannot leave their nodes.
apiVersion: v1
kind: List
items:
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    name: api
    namespace: shop
    uid: 146d34ed-1149-5209-9649-d1db47c6a880
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        app: api
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    name: web
    namespace: shop
    uid: 148d1336-3a3c-5830-a1b4-9a530e077508
  spec:
    maxUnavailable: 1
    selector:
      matchLabels:
        app: web
- apiVersion: v1
  kind: Node
  metadata:
    name: node-a
    labels:
      topology.kubernetes.io/zone: eu-west-1a
- apiVersion: v1
  kind: Node
  metadata:
    name: node-b
    labels:
      topology.kubernetes.io/zone: eu-west-1b
- apiVersion: v1
  kind: Node
  metadata:
    name: node-c
    labels:
      topology.kubernetes.io/zone: eu-west-1c
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: web
    namespace: shop
    uid: 751c7d32-1646-5b61-b512-bd93c71903be
    generation: 1
    annotations:
      deployment.kubernetes.io/revision: '2'
  spec:
    replicas: 4
    selector:
      matchLabels:
        app: web
    template:
      metadata:
        labels:
          app: web
      spec:
        containers:
        - name: web
          image: shop/web:1.4
  status:
    observedGeneration: 1
    replicas: 4
    readyReplicas: 4
    availableReplicas: 4
    updatedReplicas: 4
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: web-5d8f7c6b9
    namespace: shop
    uid: 7cfa5395-da07-5a34-9982-6fdf418344ee
    generation: 1
    labels:
      app: web
      pod-template-hash: 5d8f7c6b9
    annotations:
      deployment.kubernetes.io/revision: '1'
      kubernetes.io/change-cause: first release
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: web
      uid: 751c7d32-1646-5b61-b512-bd93c71903be
      controller: true
  spec:
    replicas: 0
    selector:
      matchLabels:
        app: web
        pod-template-hash: 5d8f7c6b9
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: 5d8f7c6b9
      spec:
        containers:
        - name: web
          image: shop/web:1.3
  status:
    observedGeneration: 1
    replicas: 0
    readyReplicas: 0
    availableReplicas: 0
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: web-7b9c4d5f6
    namespace: shop
    uid: c3ae945a-3c89-5e3d-83e9-640e4b6bc5c3
    generation: 1
    labels:
      app: web
      pod-template-hash: 7b9c4d5f6
    annotations:
      deployment.kubernetes.io/revision: '2'
      kubernetes.io/change-cause: add the wish list
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: web
      uid: 751c7d32-1646-5b61-b512-bd93c71903be
      controller: true
  spec:
    replicas: 4
    selector:
      matchLabels:
        app: web
        pod-template-hash: 7b9c4d5f6
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: 7b9c4d5f6
      spec:
        containers:
        - name: web
          image: shop/web:1.4
  status:
    observedGeneration: 1
    replicas: 4
    readyReplicas: 4
    availableReplicas: 4
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-7b9c4d5f6-2xk4p
    namespace: shop
    uid: fae13796-b7ee-5ebd-aa99-6c285f06d1e4
    labels:
      app: web
      pod-template-hash: 7b9c4d5f6
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: web-7b9c4d5f6
      uid: c3ae945a-3c89-5e3d-83e9-640e4b6bc5c3
      controller: true
  spec:
    nodeName: node-a
    containers:
    - name: web
      image: shop/web:1.4
  status:
    phase: Running
    conditions:
    - type: Ready
      status: 'True'
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-7b9c4d5f6-8mq7z
    namespace: shop
    uid: 05500a6b-260a-5845-9835-454dd1466b40
    labels:
      app: web
      pod-template-hash: 7b9c4d5f6
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: web-7b9c4d5f6
      uid: c3ae945a-3c89-5e3d-83e9-640e4b6bc5c3
      controller: true
  spec:
    nodeName: node-a
    containers:
    - name: web
      image: shop/web:1.4
  status:
    phase: Running
    conditions:
    - type: Ready
      status: 'True'
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-7b9c4d5f6-j5tbn
    namespace: shop
    uid: 7d77ed76-7cfd-517b-a884-1ccb49975893
    labels:
      app: web
      pod-template-hash: 7b9c4d5f6
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: web-7b9c4d5f6
      uid: c3ae945a-3c89-5e3d-83e9-640e4b6bc5c3
      controller: true
  spec:
    nodeName: node-b
    containers:
    - name: web
      image: shop/web:1.4
  status:
    phase: Running
    conditions:
    - type: Ready
      status: 'True'
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-7b9c4d5f6-w9r2c
    namespace: shop
    uid: efb29f6c-e296-5df7-8866-bc9dac513502
    labels:
      app: web
      pod-template-hash: 7b9c4d5f6
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: web-7b9c4d5f6
      uid: c3ae945a-3c89-5e3d-83e9-640e4b6bc5c3
      controller: true
  spec:
    nodeName: node-c
    containers:
    - name: web
      image: shop/web:1.4
  status:
    phase: Running
    conditions:
    - type: Ready
      status: 'True'
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: api
    namespace: shop
    uid: 47a213dd-1f62-5ba7-bf66-cb1ce4aff535
    generation: 1
    annotations:
      deployment.kubernetes.io/revision: '1'
  spec:
    replicas: 3
    selector:
      matchLabels:
        app: api
    template:
      metadata:
        labels:
          app: api
      spec:
        containers:
        - name: api
          image: shop/api:2.1
  status:
    observedGeneration: 1
    replicas: 3
    readyReplicas: 2
    availableReplicas: 2
    updatedReplicas: 3
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: api-6c5b8d7f4
    namespace: shop
    uid: 4227d068-cfb5-5505-9392-32ccb0c33594
    generation: 1
    labels:
      app: api
      pod-template-hash: 6c5b8d7f4
    annotations:
      deployment.kubernetes.io/revision: '1'
      kubernetes.io/change-cause: first release
    ownerReferences:
    - apiVersion: apps/v1
      kind: Deployment
      name: api
      uid: 47a213dd-1f62-5ba7-bf66-cb1ce4aff535
      controller: true
  spec:
    replicas: 3
    selector:
      matchLabels:
        app: api
        pod-template-hash: 6c5b8d7f4
    template:
      metadata:
        labels:
          app: api
          pod-template-hash: 6c5b8d7f4
      spec:
        containers:
        - name: api
          image: shop/api:2.1
  status:
    observedGeneration: 1
    replicas: 3
    readyReplicas: 2
    availableReplicas: 2
- apiVersion: v1
  kind: Pod
  metadata:
    name: api-6c5b8d7f4-4hn6v
    namespace: shop
    uid: 3d28d5eb-4e5b-54c1-92aa-08a6edca263b
    labels:
      app: api
      pod-template-hash: 6c5b8d7f4
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: api-6c5b8d7f4
      uid: 4227d068-cfb5-5505-9392-32ccb0c33594
      controller: true
  spec:
    nodeName: node-a
    containers:
    - name: api
      image: shop/api:2.1
  status:
    phase: Running
    conditions:
    - type: Ready
      status: 'True'
- apiVersion: v1
  kind: Pod
  metadata:
    name: api-6c5b8d7f4-d7s2l
    namespace: shop
    uid: ddb1bf85-9b38-5699-b964-5b2411a29f2a
    labels:
      app: api
      pod-template-hash: 6c5b8d7f4
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: api-6c5b8d7f4
      uid: 4227d068-cfb5-5505-9392-32ccb0c33594
      controller: true
  spec:
    nodeName: node-b
    containers:
    - name: api
      image: shop/api:2.1
  status:
    phase: Running
    conditions:
    - type: Ready
      status: 'True'
- apiVersion: v1
  kind: Pod
  metadata:
    name: api-6c5b8d7f4-q8z5x
    namespace: shop
    uid: 31b758c4-e5cc-5c75-9eef-c3200729938b
    labels:
      app: api
      pod-template-hash: 6c5b8d7f4
    ownerReferences:
    - apiVersion: apps/v1
      kind: ReplicaSet
      name: api-6c5b8d7f4
      uid: 4227d068-cfb5-5505-9392-32ccb0c33594
      controller: true
  spec:
    nodeName: node-c
    containers:
    - name: api
      image: shop/api:2.1
  status:
    phase: Running
    conditions:
    - type: Ready
      status: 'False'
