//! The packaged service, for which `sudo voice-bridge setup` and `doctor` act as its own user.
//! So they meet the permissions that it meets, and leave nothing in its folders that it cannot write.
