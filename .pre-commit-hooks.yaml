# Budgets are checked against their workloads, so the hook reads whole folders rather than the changed files.
- id: leeway
  name: leeway check
  description: Finds availability specs that a cluster would refuse, or would accept and regret
  entry: leeway check
  args: [.]
  language: system
  files: \.(ya?ml|jsonl?)$
  pass_filenames: false
