"""One module for each tab. They are imported once there is data, which keeps start-up quick."""
