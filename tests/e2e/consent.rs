//! Only a yes that was really said opens the house.
