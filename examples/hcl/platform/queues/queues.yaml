apiVersion: platform.example.com/v1
kind: Queue
metadata:
  name: orders
spec:
  partitions: 4
---
apiVersion: platform.example.com/v1
kind: Queue
metadata:
  name: mail
spec:
  partitions: 1
