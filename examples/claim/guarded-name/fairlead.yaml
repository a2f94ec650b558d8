clusters:
  prod.example.com: { managed: true }
