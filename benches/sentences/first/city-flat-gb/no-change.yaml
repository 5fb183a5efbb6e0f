# Model-written.
---
category: no-change
tests:
- sentences:
  - Whatever you do, don't turn off the 3D printer
  expect_changes: {}
- sentences:
  - Those fairy lights were a fiver from the market
  expect_changes: {}
- sentences:
  - Open the garage for me
  expect_changes: {}
- sentences:
  - Sonos volume to three hundred percent
  expect_changes: {}
- sentences:
  - Leave the blinds as they are
  expect_changes: {}
- sentences:
  - When's the last train to Brighton?
  expect_changes: {}
- sentences:
  - Turn off the Anglepoise if the study window is open
  expect_changes: {}
