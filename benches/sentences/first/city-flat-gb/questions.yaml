# Model-written.
---
category: question
tests:
- sentences:
  - What's the carbon dioxide like in the study?
  expect_changes: {}
  expect_response:
  - '940'
- sentences:
  - Is the Gaggia on?
  expect_changes: {}
  expect_response:
  - 'yes'
- sentences:
  - Have I shut the balcony door?
  expect_changes: {}
  expect_response:
  - 'no'
  - open
- sentences:
  - How warm is it in here?
  context_device: anglepoise
  expect_changes: {}
  expect_response:
  - '23'
- sentences:
  - What's the Eufy's battery on?
  expect_changes: {}
  expect_response:
  - '88'
- sentences:
  - Which blinds are closed?
  expect_changes: {}
  expect_response:
  - roller
  - bedroom
- sentences:
  - How many blinds are open in the lounge?
  expect_changes: {}
  expect_response:
  - '2'
  - two
  - both
- sentences:
  - Is anything playing in the lounge?
  expect_changes: {}
  expect_response:
  - 'yes'
  - Sonos
  - Beam
- sentences:
  - What temperature is the bedroom radiator set at?
  expect_changes: {}
  expect_response:
  - '17'
  - seventeen
- sentences:
  - Is oat milk on the groceries list?
  expect_changes: {}
  expect_response:
  - 'yes'
- sentences:
  - Tell me how much power the washing machine's using
  expect_changes: {}
  expect_response:
  - '430'
- sentences:
  - Are any of the bedroom lights on?
  expect_changes: {}
  expect_response:
  - 'no'
  - none
  - "off"
- sentences:
  - Can you check whether the flat door is locked?
  expect_changes: {}
  expect_response:
  - 'yes'
  - locked
