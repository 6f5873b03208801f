apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  name: leeway
  annotations: {description: Asks leeway about each request. A request that gets no verdict is a violation.}
spec:
  crd:
    spec:
      names: {kind: Leeway}
      validation:
        openAPIV3Schema:
          type: object
          properties:
            report:
              description: Which part of the verdict this constraint reports. The default is denials.
              type: string
              enum: [denials, warnings]
  targets:
    - target: admission.k8s.gatekeeper.sh
      code:
        - engine: Rego
          source:
            version: v1
            rego: |
              package leeway

              # An audit names no operation. It asks whether the object would be let in today.
              default operation := "CREATE"

              operation := input.review.operation if input.review.operation != ""

              # Gatekeeper caches answers by key. With the time in it, none outlives the cluster state that it is for.
              key := json.marshal({"request": object.union(input.review, {"operation": operation}), "at": time.now_ns()})

              reply := external_data({"provider": "leeway", "keys": [key]})

              verdict := reply.responses[0][1]

              violation contains {"msg": message} if {
                some message in verdict[object.get(input, ["parameters", "report"], "denials")]
              }

              violation contains {"msg": sprintf("leeway gave no verdict: %v", [failure])} if not verdict

              failure := reply.errors[0][1] if {
                true
              } else := reply.system_error if {
                reply.system_error != ""
              } else := "its reply is empty"
