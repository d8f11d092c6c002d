apiVersion: v2
name: whyhere
description: Explains why a scheduler put a workload where it did, or nowhere.
type: application
version: 0.1.0
appVersion: 0.1.0
