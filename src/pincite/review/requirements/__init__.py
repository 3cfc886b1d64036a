"""Hold a document against the requirements of a tender or the rules of a playbook."""
