# The chaos script builds one image for all of these.
services:
  coordinator-1: {image: "${CHAOS_IMAGE}"}
  coordinator-2: {image: "${CHAOS_IMAGE}"}
  invite: {image: "${CHAOS_IMAGE}"}
  worker: {image: "${CHAOS_IMAGE}"}
