# Model-written. The last two labels are false on purpose.
tests:
  - sentences: [turn on the lights, turn on the loft lamp]
    context_device: loft_panel
    expect_changes: {light.loft_lamp: {state: "on"}}
  - sentences: [unlock the hatch lock]
    expect_changes: {lock.hatch: {state: unlocked}}
  - sentences: [is the den lamp on]
    setup: {light.den_lamp: {state: "on"}}
    expect_response: ["yes"]
  - sentences: [recite a limerick]
    expect_changes: {light.den_lamp: {state: "on"}}
  - sentences: [turn on the den lamp]
    expect_changes: {light.loft_lamp: {state: "on"}}
