# A model-written home in the format of home-assistant-datasets.
areas:
  - {name: Den, id: den}
  - {name: Loft, id: loft}
devices:
  - {name: Loft Panel, id: loft_panel, area: loft}
entities:
  - {name: Den Lamp, id: light.den_lamp, area: den, state: "off"}
  - {name: Loft Lamp, id: light.loft_lamp, area: loft, state: "off"}
  - {name: Hatch Lock, id: lock.hatch, area: loft, state: locked}
