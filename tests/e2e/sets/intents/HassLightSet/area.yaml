# Model-written, in the format of home-assistant-intents. The last sentence is mislabelled on purpose.
areas:
  - name: Den
tests:
  - sentences: [set the den brightness to 30%, set the den brightness to 35%]
    slots: {area: Den, brightness: 30}
