# Has cert-manager keep the Secret `leeway-tls`. The authority outlives the certificates that it signs, so a renewal
# does not change what callers trust.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: self-signed, namespace: leeway}
spec: {selfSigned: {}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: leeway-ca, namespace: leeway}
spec:
  isCA: true
  commonName: leeway-ca
  duration: 87600h
  secretName: leeway-ca
  issuerRef: {name: self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: leeway-ca, namespace: leeway}
spec: {ca: {secretName: leeway-ca}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: leeway, namespace: leeway}
spec:
  dnsNames: [leeway.leeway.svc]
  secretName: leeway-tls
  issuerRef: {name: leeway-ca}
