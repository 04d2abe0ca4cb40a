apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
data:
  BROKER_TOKEN: {{ required "brokerToken is required" .Values.brokerToken | b64enc }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  selector:
    matchLabels: {app: {{ .Release.Name }}}
  template:
    metadata:
      labels: {app: {{ .Release.Name }}}
    spec:
      serviceAccountName: {{ .Release.Name }}
      containers:
        - name: operator
          image: {{ .Values.image }}
          envFrom:
            - secretRef: {name: {{ .Release.Name }}}
