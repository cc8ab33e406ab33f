/* rt_throw.h - C++ exceptions for managed code (C++ only).

   A landing pad of type token is not given the exception, so the runtime
   remembers it. Managed code calls
     i32 @gc_throw_if(i32 code)   collects, then throws `code` unless it is 0; returns 7
     i32 @take_exception()        in a catch pad: ends the exception, returns its code */
#ifndef RT_THROW_H
#define RT_THROW_H
#include "rt_gc.h"
#include <cxxabi.h>
#include <typeinfo>
#include <unwind.h>

static int *rt_in_flight;

RT_ENTRY(gc_throw_if) {
    gc_collect(top);
    if (!(int32_t)arg[0])
        return 7;
    rt_in_flight = (int *)abi::__cxa_allocate_exception(sizeof(int));
    *rt_in_flight = arg[0];
    abi::__cxa_throw(rt_in_flight, const_cast<std::type_info *>(&typeid(int)), NULL);
}

extern "C" int take_exception(void) {
    int code = *rt_in_flight;
    abi::__cxa_begin_catch((_Unwind_Exception *)rt_in_flight -
                           1); /* the header precedes the object */
    abi::__cxa_end_catch();
    return code;
}
#endif
