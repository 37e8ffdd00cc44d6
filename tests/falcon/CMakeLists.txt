# The models that the signing core is checked against use libm.
foreach(name sampler)
  target_link_libraries(test_falcon_${name} PRIVATE m)
endforeach()
