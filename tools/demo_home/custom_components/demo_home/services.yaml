load:
  name: Load
  description: Replaces the whole home from a description.
fault:
  name: Fault
  description: Makes entities misbehave.
calls:
  name: Calls
  description: Lists the service calls made since the home was loaded.
snapshot:
  name: Snapshot
  description: Lists the described entities, the items of lists and Assist's timers.
restore:
  name: Restore
  description: Puts the simulated devices back as they were described, and replaces Assist's timers.
