apiVersion: v1
kind: Secret
metadata:
  name: mailer
stringData:
  password: another-example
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
          image: example.com/mailer:2
          envFrom:
            - secretRef: {name: mailer}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mailer
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: mailer}
