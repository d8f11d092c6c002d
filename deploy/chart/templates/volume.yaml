{{- if not (or .Values.postgres.secret .Values.volume.existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "whyhere.metadata" . | nindent 2 }}
  annotations:
    # The archive cannot be made again, so it outlives `helm uninstall`.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.volume.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests: { storage: {{ .Values.volume.size | quote }} }
{{- end }}
