apiVersion: v1
kind: Secret
metadata:
  name: mailer
stringData:
  password: an-example
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mailer
spec:
  selector:
    matchLabels: {app: mailer}
  template:
    metadata:
      labels: {app: mailer}
    spec:
      containers:
        - name: mailer
          image: example.com/mailer:1
          envFrom:
            - secretRef: {name: mailer}
