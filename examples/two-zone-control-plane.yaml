# Three control plane machines in two zones put two in the same one, and losing that zone stops etcd.
apiVersion: machine.openshift.io/v1
kind: ControlPlaneMachineSet
metadata:
  name: cluster
  namespace: openshift-machine-api
spec:
  state: Active
  replicas: 3
  strategy:
    type: RollingUpdate
  template:
    machineType: machines_v1beta1_machine_openshift_io
    machines_v1beta1_machine_openshift_io:
      failureDomains:
        platform: GCP
        gcp:
          - zone: europe-west1-b
          - zone: europe-west1-c
      metadata:
        labels:
          machine.openshift.io/cluster-api-cluster: shop
          machine.openshift.io/cluster-api-machine-role: master
          machine.openshift.io/cluster-api-machine-type: master
      spec:
        providerSpec:
          value:
            apiVersion: machine.openshift.io/v1beta1
            kind: GCPMachineProviderSpec
            region: europe-west1
            machineType: n2-standard-4
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-cluster: shop
      machine.openshift.io/cluster-api-machine-role: master
      machine.openshift.io/cluster-api-machine-type: master
