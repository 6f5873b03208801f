# Tells Gatekeeper where the server of ../webhook/server.yaml is.
apiVersion: externaldata.gatekeeper.sh/v1beta1
kind: Provider
metadata: {name: leeway}
spec:
  url: https://leeway.leeway.svc/gatekeeper
  # In seconds. Gatekeeper's own webhook has 3.
  timeout: 2
  # What `kubectl -n leeway get secret leeway-tls -o jsonpath='{.data.ca\.crt}'` prints.
  caBundle: CA_BUNDLE
