# Model-written, in the format of home-assistant-intents. The last sentence is mislabelled on purpose.
tests:
  - sentences: [cancel the rice timer, cancel the soup timer]
    slots: {name: rice}
