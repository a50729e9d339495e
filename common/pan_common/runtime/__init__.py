"""What runs a network: Keras or OpenVINO, exports, the hardware."""
