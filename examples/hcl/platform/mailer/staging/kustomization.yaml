resources:
  - ../base
configMapGenerator:
  - name: mailer
    behavior: merge
    literals:
      - DELIVER=false
