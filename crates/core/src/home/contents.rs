//! What starting or changing an entity does to others. Whatever has not been read is marked so, not left out.

use super::{Entity, Home, Touch};

/// Their scenes list no members, and can reach only their own lights and blinds.
const LIGHTING_PLATFORMS: [&str; 7] =
    ["hue", "deconz", "lifx_cloud", "wled", "nanoleaf", "litejet", "hunterdouglas_powerview"];

impl Home {
    /// A group's members are not among these.
    pub fn contents(&self, entity: &Entity) -> Vec<Touch> {
        let read = self.layout.contents.get(&entity.id);
        let unseen = || vec![Touch::UNSEEN];
        match entity.domain() {
            "scene" => self.scene_contents(entity, read.cloned().unwrap_or_default()),
            "script" | "automation" => read.cloned().unwrap_or_else(unseen),
            _ if entity.id.is_helper() && self.automations().next().is_some() => read.cloned().unwrap_or_else(unseen),
            // It runs steps like a script's, which no token can read.
            "switch" | "button" if self.platform(entity) == Some("template") && !entity.is_named_as_a_fitting() => {
                unseen()
            }
            _ => Vec::new(),
        }
    }

    /// One that is unavailable is broken or deleted, and never runs.
    pub fn automations(&self) -> impl Iterator<Item = &Entity> {
        self.in_domain("automation").iter().filter(|automation| !automation.state.is_unavailable())
    }

    /// Anyone can see a scene's members, but only an admin the states that they are given.
    fn scene_contents(&self, scene: &Entity, mut touches: Vec<Touch>) -> Vec<Touch> {
        for member in scene.members() {
            if !touches.iter().any(|touch| touch.entity.as_ref() == Some(&member)) {
                touches.push(Touch { service: None, entity: Some(member) });
            }
        }
        if !touches.is_empty() || scene.lists_members {
            return touches;
        }
        let Some(platform) = self.platform(scene).filter(|platform| LIGHTING_PLATFORMS.contains(platform)) else {
            return vec![Touch::UNSEEN];
        };
        let fittings = self.in_domain("light").iter().chain(self.in_domain("cover"));
        let own = fittings.filter(|fitting| self.platform(fitting) == Some(platform));
        own.map(|fitting| Touch { service: None, entity: Some(fitting.id.clone()) }).collect()
    }

    fn platform(&self, entity: &Entity) -> Option<&str> {
        self.layout.entries.get(&entity.id)?.platform.as_deref()
    }
}
