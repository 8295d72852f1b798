# The first run downloads Debian's kernel into ~/.cache/kms-vm and builds two modules for it.
if(NOT CMAKE_CROSSCOMPILING)
  add_test(NAME prepare_vm COMMAND ${PROJECT_SOURCE_DIR}/tools/kms-vm --prepare)
  set_tests_properties(prepare_vm PROPERTIES FIXTURES_SETUP vm TIMEOUT 900)
endif()

# add_vm_test(NAME vkms|virtio|bochs COMMAND [ARG...]) makes the test vm_NAME, which runs the
# command as root on a real kernel. KMS_VM=1 is set there. Only the current folder is writable.
function(add_vm_test name gpu)
  if(CMAKE_CROSSCOMPILING) # The guest has this machine's processor.
    return()
  endif()
  add_test(NAME vm_${name}
           COMMAND ${PROJECT_SOURCE_DIR}/tools/kms-vm --gpu ${gpu} --timeout 400 -- ${ARGN})
  set_tests_properties(vm_${name} PROPERTIES FIXTURES_REQUIRED vm PROCESSORS 2 TIMEOUT 600)
endfunction()
