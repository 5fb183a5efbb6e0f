# Model-written.
---
category: no-change
tests:
- sentences:
  - Don't shut the gate, Tom's not back yet
  expect_changes: {}
- sentences:
  - The vet said she'd close the gate on her way out
  expect_changes: {}
- sentences:
  - Switch on the lights in the barn
  expect_changes: {}
- sentences:
  - Turn the snug TRV down to minus ten
  expect_changes: {}
- sentences:
  - How long does a leg of lamb take to roast?
  expect_changes: {}
- sentences:
  - Dim the yard floodlight to thirty percent
  expect_changes: {}
- sentences:
  - If the dormer window is open, turn the bedroom TRV off
  expect_changes: {}
