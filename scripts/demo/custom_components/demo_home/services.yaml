load:
  name: Load
  description: Replaces the whole home from a description.
fault:
  name: Fault
  description: Makes entities misbehave.
calls:
  name: Calls
  description: Lists the service calls made since the home was loaded.
