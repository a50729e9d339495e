"""What runs a network: Keras, OpenVINO or NumPy, exports, the hardware."""
