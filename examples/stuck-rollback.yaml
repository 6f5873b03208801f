# The bad release was undone twice, but the StatefulSet waits for the broken pod to turn ready before it will replace it.
apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    name: db
    namespace: shop
    uid: d396dfdd-5d98-5b4f-b836-71cfea49423b
    generation: 5
  spec:
    replicas: 3
    serviceName: db
    selector:
      matchLabels:
        app: db
    template:
      metadata:
        labels:
          app: db
      spec:
        containers:
        - name: db
          image: shop/db:16.2
  status:
    observedGeneration: 5
    replicas: 3
    readyReplicas: 2
    updatedReplicas: 2
    currentRevision: db-6f7d8c9b5
    updateRevision: db-6f7d8c9b5
- apiVersion: apps/v1
  kind: ControllerRevision
  metadata:
    name: db-58c6b7d49
    namespace: shop
    uid: bd64f8ad-7dd2-5e90-a90b-2dc99f26d4ce
    labels:
      app: db
    annotations:
      kubernetes.io/change-cause: first release
    ownerReferences:
    - apiVersion: apps/v1
      kind: StatefulSet
      name: db
      uid: d396dfdd-5d98-5b4f-b836-71cfea49423b
      controller: true
  revision: 4
  data:
    spec:
      template:
        $patch: replace
        metadata:
          labels:
            app: db
        spec:
          containers:
          - name: db
            image: shop/db:16.1
- apiVersion: apps/v1
  kind: ControllerRevision
  metadata:
    name: db-7c4b9f6d8
    namespace: shop
    uid: 98c8984e-cb6c-56f9-9cd7-d77ff6385068
    labels:
      app: db
    annotations:
      kubernetes.io/change-cause: major upgrade
    ownerReferences:
    - apiVersion: apps/v1
      kind: StatefulSet
      name: db
      uid: d396dfdd-5d98-5b4f-b836-71cfea49423b
      controller: true
  revision: 3
  data:
    spec:
      template:
        $patch: replace
        metadata:
          labels:
            app: db
        spec:
          containers:
          - name: db
            image: shop/db:17.0
- apiVersion: apps/v1
  kind: ControllerRevision
  metadata:
    name: db-6f7d8c9b5
    namespace: shop
    uid: e1656d6a-14ac-5ce9-9efa-db2f14b2e5d0
    labels:
      app: db
    annotations:
      kubernetes.io/change-cause: security patch
    ownerReferences:
    - apiVersion: apps/v1
      kind: StatefulSet
      name: db
      uid: d396dfdd-5d98-5b4f-b836-71cfea49423b
      controller: true
  revision: 5
  data:
    spec:
      template:
        $patch: replace
        metadata:
          labels:
            app: db
        spec:
          containers:
          - name: db
            image: shop/db:16.2
- apiVersion: v1
  kind: Pod
  metadata:
    name: db-0
    namespace: shop
    uid: 3731b616-0d50-5f9a-b714-d1b2534e78e5
    labels:
      app: db
      controller-revision-hash: db-6f7d8c9b5
    ownerReferences:
    - apiVersion: apps/v1
      kind: StatefulSet
      name: db
      uid: d396dfdd-5d98-5b4f-b836-71cfea49423b
      controller: true
  spec:
    nodeName: node-a
    containers:
    - name: db
      image: shop/db:16.2
  status:
    phase: Running
    conditions:
    - type: Ready
      status: 'True'
- apiVersion: v1
  kind: Pod
  metadata:
    name: db-1
    namespace: shop
    uid: 3c3af3fc-7b6d-5f8f-a323-93c9f54b5fd5
    labels:
      app: db
      controller-revision-hash: db-6f7d8c9b5
    ownerReferences:
    - apiVersion: apps/v1
      kind: StatefulSet
      name: db
      uid: d396dfdd-5d98-5b4f-b836-71cfea49423b
      controller: true
  spec:
    nodeName: node-b
    containers:
    - name: db
      image: shop/db:16.2
  status:
    phase: Running
    conditions:
    - type: Ready
      status: 'True'
- apiVersion: v1
  kind: Pod
  metadata:
    name: db-2
    namespace: shop
    uid: 0f2331ef-2080-5467-93d6-2576c8880418
    labels:
      app: db
      controller-revision-hash: db-7c4b9f6d8
    ownerReferences:
    - apiVersion: apps/v1
      kind: StatefulSet
      name: db
      uid: d396dfdd-5d98-5b4f-b836-71cfea49423b
      controller: true
  spec:
    nodeName: node-c
    containers:
    - name: db
      image: shop/db:17.0
  status:
    phase: Running
    conditions:
    - type: Ready
      status: 'False'
