resources:
  - deployment.yaml
configMapGenerator:
  - name: mailer
    literals:
      - SENDER=shop@example.com
