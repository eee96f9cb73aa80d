"""Every measurement, in about half an hour: `python -m benchmarks`."""

from . import classroom, engine, interfaces, steps

engine.main([])
steps.main()
interfaces.main()
classroom.main([])
