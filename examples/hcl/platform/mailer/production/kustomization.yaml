resources:
  - ../base
replicas:
  - name: mailer
    count: 2
