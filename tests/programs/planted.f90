! The timed part takes 200 ms on one rank. On two, the ranks take turns to have three quarters of the work.
program planted
    use mpi
    implicit none
    integer :: rank, ranks, error, turn, i
    double precision :: start, one = 1, total
    real :: before, now
    call mpi_init(error)
    call mpi_comm_rank(mpi_comm_world, rank, error)
    call mpi_comm_size(mpi_comm_world, ranks, error)
    call mpi_barrier(mpi_comm_world, error)
    start = mpi_wtime()
    do turn = 0, 9
        do i = rank, 1, ranks
            call cpu_time(before)
            now = before
            do while (now - before < merge(0.015, 0.005, i == mod(turn, 2)))
                call cpu_time(now)
            end do
        end do
        call mpi_allreduce(one, total, 1, mpi_double_precision, mpi_sum, mpi_comm_world, error)
    end do
    if (rank == 0) print '(a, f9.6, a)', 'took ', mpi_wtime() - start, ' s'
    call mpi_finalize(error)
end program
